"""What only an author runs: the build of the notebooks, and the strict kernel that it uses."""
