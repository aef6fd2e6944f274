"""From a file to typed columns, and from those to the arrays that the kernels read."""
