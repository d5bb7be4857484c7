/** The path of a capture with the traffic of a file that was named on the command line. */
export async function captureAt(file: string): Promise<string> {
  return file;
}
