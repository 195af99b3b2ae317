"""What a user does to memory. Each act is one function, called alike by the app and the command line."""
