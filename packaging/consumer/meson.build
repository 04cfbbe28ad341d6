project('consumer', 'cpp', default_options: ['cpp_std=c++20', 'debug=false'])
executable('consumer', 'consumer.cpp', dependencies: dependency('covkit', fallback: 'covkit'))

# The compiled form is there when covkit is a subproject.
compiled = dependency('covkit-compiled', required: false)
if compiled.found()
  executable('consumer_compiled', 'consumer.cpp', dependencies: compiled)
endif
