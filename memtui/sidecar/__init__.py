"""`memtui watch`: the one process that follows the logs, owns the models and answers over a socket."""
