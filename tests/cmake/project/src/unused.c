int unused(void) { return 1; } /* never runs */
