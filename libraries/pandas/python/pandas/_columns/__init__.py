"""The column of each data type. These are also the public extension arrays."""
