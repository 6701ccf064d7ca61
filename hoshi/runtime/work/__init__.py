"""Jobs: from an admitted message, through the model and its tools, to an answer."""
