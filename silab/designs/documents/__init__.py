"""From a document, such as a Word file, to a design that has only its words."""
