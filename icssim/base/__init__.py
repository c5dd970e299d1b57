"""What every other package uses: units, algorithms, errors, notes, and reading and writing files."""
