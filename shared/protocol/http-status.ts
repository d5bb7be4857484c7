/** Whether the same request may well succeed a little later. */
export const isPassingStatus = (status: number = 0): boolean =>
  status === 408 || status === 429 || (status >= 500 && status !== 501);
