"""The Textual app. It never loads a model: llama.cpp redirects the terminal's streams, and can abort."""
