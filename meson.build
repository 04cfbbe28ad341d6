project(
  'covkit',
  'cpp',
  version: run_command(
    'python3', '-c', 'print(open("include/covkit/core/version.hpp").read().split("version = ")[1].split(chr(34))[1])',
    check: true,
  ).stdout().strip(),
  license: 'MIT',
  meson_version: '>=0.63',
  default_options: ['cpp_std=c++20', 'warning_level=3', 'buildtype=release', 'b_ndebug=if-release'],
)

threads = dependency('threads')
covkit_dep = declare_dependency(include_directories: 'include', dependencies: threads)
meson.override_dependency('covkit', covkit_dep)

# Sources are found as CMakeLists.txt finds them, so that the two builds cannot drift apart.
find_sources = [
  'python3', '-c',
  'import glob, sys; print(*sorted(f for p in sys.argv[1:] for f in glob.glob(p, recursive=True)))',
]

# The twin of CMake's covkit::compiled. It is built only if something links it.
covkit_compiled_dep = declare_dependency(
  compile_args: '-DCOVKIT_COMPILED',
  dependencies: covkit_dep,
  link_with: static_library(
    'covkit',
    run_command(find_sources, 'src/*.cpp', check: true).stdout().split(),
    cpp_args: '-DCOVKIT_COMPILED',
    dependencies: covkit_dep,
    override_options: ['cpp_std=c++20'],
    build_by_default: false,
  ),
)
meson.override_dependency('covkit-compiled', covkit_compiled_dep)

# As a subproject, covkit is nothing but the library.
if meson.is_subproject()
  subdir_done()
endif

install_subdir('include/covkit', install_dir: get_option('includedir'))
import('pkgconfig').generate(
  name: 'covkit',
  description: 'Reads, merges, filters and compares coverage data',
  libraries: threads,
  install_dir: get_option('datadir') / 'pkgconfig',
)

if get_option('examples') or get_option('install_cli') or get_option('tests').allowed()
  covkit_cli = executable(
    'covkit',
    run_command(find_sources, 'examples/covkit/**/*.cpp', check: true).stdout().split(),
    dependencies: covkit_compiled_dep,
    link_args: host_machine.system() == 'windows' and meson.get_compiler('cpp').get_id() == 'gcc' ? ['-municode'] : [],
    override_options: ['cpp_eh=default'],  # std::regex tells of a bad expression only by throwing.
    install: get_option('install_cli'),
  )
endif

if get_option('examples')
  foreach source : run_command(find_sources, 'examples/*.cpp', check: true).stdout().split()
    executable(import('fs').stem(source), source, dependencies: covkit_compiled_dep)
  endforeach
endif

doctest = dependency('doctest', required: get_option('tests'))
if doctest.found()
  patterns = ['tests/fuzz/*.cpp']
  foreach area : ['algorithm', 'calls', 'codec', 'core', 'format', 'impact', 'io', 'load', 'model', 'profile', 'report', 'resolve', 'save']
    patterns += 'tests' / area / '**/*.cpp'
  endforeach
  if host_machine.system() != 'windows' and not meson.is_cross_build()
    patterns += 'tests/command/*.cpp'
  endif
  covkit_tests = executable(
    'covkit_tests',
    run_command(find_sources, patterns, check: true).stdout().split(),
    include_directories: 'tests',
    link_whole: static_library('doctest_main', 'tests/support/main.cpp', dependencies: doctest),
    dependencies: [covkit_compiled_dep, doctest],
    cpp_args: [
      '-DCOVKIT_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
      '-DCOVKIT_COMMAND="@0@"'.format(covkit_cli.full_path()),
      '-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS',
    ],
  )
  test('covkit', covkit_tests, depends: covkit_cli, timeout: 600)
endif
