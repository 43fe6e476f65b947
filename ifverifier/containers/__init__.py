"""The file formats that code arrives in. Only these know opcodes, tags and descriptors."""
