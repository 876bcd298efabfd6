int Main() { return 0; }
