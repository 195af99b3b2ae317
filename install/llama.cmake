# llama-cpp-python forces llama.cpp's `common` library on, and never loads it. It is half of the compile time.
set(LLAMA_BUILD_COMMON OFF)
