"""What only a kernel's text can tell, because it is needed before a build or leaves no trace in one."""
