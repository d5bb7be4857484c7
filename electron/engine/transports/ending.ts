/** How a server's end is put in words, for Tapline's own connections and for the tap. */
const MAX_NAMED = 5;

export interface Circumstances {
  unexpected: boolean;
  isPastHandshake: boolean;
  /** What each open request is called. */
  inFlight: (string | undefined)[];
}

/** `how` is such as "exited with code 3". */
export function describeEnding(how: string, { unexpected, isPastHandshake, inFlight }: Circumstances): string {
  if (unexpected && !isPastHandshake) return `The server ${how} before it finished the handshake.`;
  const names = [...new Set(inFlight)].slice(0, MAX_NAMED);
  return unexpected && names.length > 0 ? `The server ${how} during ${names.join(', ')}.` : `The server ${how}.`;
}
