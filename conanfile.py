"""The Conan recipe: headers only, with no requirements."""

import re
from pathlib import Path
from typing import Any

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.files import copy


class Covkit(ConanFile):
    name = "covkit"
    description = "Reads, merges, filters and compares coverage data"
    license = "MIT"
    package_type = "header-library"
    settings: Any = "os", "arch", "compiler", "build_type"  # Conan replaces the tuple with an object.
    exports_sources = "include/*", "src/*", "cmake/covkit-compiled.cmake", "LICENSE"
    no_copy_source = True

    def set_version(self) -> None:
        header = Path(self.recipe_folder, "include/covkit/core/version.hpp").read_text()
        self.version = re.findall(r'version = "(.*)"', header)[0]

    def validate(self) -> None:
        check_min_cppstd(self, 20)

    def package_id(self) -> None:
        self.info.clear()

    def package(self) -> None:
        for pattern in ("include/*", "src/*", "cmake/*"):
            copy(self, pattern, self.source_folder, self.package_folder)
        copy(self, "LICENSE", self.source_folder, Path(self.package_folder, "licenses"))

    def package_info(self) -> None:
        self.cpp_info.bindirs = []
        self.cpp_info.libdirs = []
        self.cpp_info.set_property("cmake_build_modules", ["cmake/covkit-compiled.cmake"])
        if self.settings.os in ("Linux", "FreeBSD"):
            self.cpp_info.system_libs = ["pthread"]
