"""Many games at compiled speed. `batch` calls the compiled loop in `play`."""
