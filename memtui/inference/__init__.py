"""llama.cpp: fetch, convert, embed, generate. Only `encoder` and `writer` import it, and the TUI imports neither."""
