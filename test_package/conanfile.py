"""Builds packaging/consumer against the package, and runs the main job on the sample data."""

from pathlib import Path

from conan import ConanFile
from conan.tools.build import can_run
from conan.tools.cmake import CMake, cmake_layout


class CovkitTest(ConanFile):
    settings = "os", "arch", "compiler", "build_type"
    generators = "CMakeDeps", "CMakeToolchain"

    def requirements(self) -> None:
        self.requires(self.tested_reference_str)

    def layout(self) -> None:
        cmake_layout(self)

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure(build_script_folder="../packaging/consumer")
        cmake.build()

    def test(self) -> None:
        if can_run(self):
            for name in ("consumer", "consumer_compiled"):
                consumer = Path(self.build_folder, self.cpp.build.bindir, name)
                self.run(f'"{consumer}"', env="conanrun", cwd=Path(self.recipe_folder, "../examples/sample"))
