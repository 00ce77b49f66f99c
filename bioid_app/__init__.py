"""What joins the library and the store: review, export, command line and widgets."""
