project('consumer', 'cpp', default_options: ['cpp_std=c++20', 'debug=false'])
executable('consumer', 'consumer.cpp', dependencies: dependency('covkit', fallback: 'covkit'))
