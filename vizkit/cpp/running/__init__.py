"""Running a built kernel in a child process, whose calls go to the simulator."""
