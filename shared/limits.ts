/** The stated limits. Past each one Tapline refuses by name. */
export const MAX_FRAME_BYTES = 256_000_000;
export const MAX_NESTING = 1_000;
export const MAX_LIST_PAGES = 10_000;
export const MAX_CAPTURE_BYTES = 4_000_000_000;
