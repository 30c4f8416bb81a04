"""What the operators that ship with vizkit have in common."""
