"""What a server needs around the views: guards, sign-in, headers, static files, logs and processes."""
