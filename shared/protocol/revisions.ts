import { asObject } from '../json/value.ts';

export const MODERN_REVISION = '2026-07-28';
export const LEGACY_REVISIONS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'] as const;

/** Newest first. */
export const REVISIONS = [MODERN_REVISION, ...LEGACY_REVISIONS] as const;

export type Revision = (typeof REVISIONS)[number];
export type Era = 'legacy' | 'modern';

/** The reserved `_meta` keys of the modern era. */
export const META = {
  protocolVersion: 'io.modelcontextprotocol/protocolVersion',
  clientInfo: 'io.modelcontextprotocol/clientInfo',
  clientCapabilities: 'io.modelcontextprotocol/clientCapabilities',
  logLevel: 'io.modelcontextprotocol/logLevel',
  relatedTask: 'io.modelcontextprotocol/related-task',
  serverInfo: 'io.modelcontextprotocol/serverInfo',
} as const;

/** Takes a request's params. A modern one names its revision each time. */
export const eraOf = (params: unknown): Era =>
  META.protocolVersion in asObject(asObject(params)._meta) ? 'modern' : 'legacy';

export const METHOD_NOT_FOUND = -32601;
export const INTERNAL_ERROR = -32603;
export const INVALID_PARAMS = -32602;
export const LEGACY_RESOURCE_NOT_FOUND = -32002;
export const HEADER_MISMATCH = -32020;
export const MISSING_CAPABILITY = -32021;
export const URL_ELICITATION_REQUIRED = -32042;
export const UNSUPPORTED_VERSION = -32022;

/** Only a modern server knows these, so one of them settles the era. */
export const MODERN_ERROR_CODES: readonly unknown[] = [HEADER_MISMATCH, MISSING_CAPABILITY, UNSUPPORTED_VERSION];

/** How the Python SDK, and others, begin or end their complaint about the probe on stderr. */
export const PROBE_COMPLAINT =
  /Failed to validate request|validation errors? for|errors\.pydantic\.dev|server\/discover/;
