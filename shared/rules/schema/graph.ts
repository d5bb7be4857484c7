/** The schemas of one parsed document, joined by nesting and by references. Nothing remote is ever fetched. */
import { percentDecode } from '../../format.ts';
import { childPointer, keysOfPointer } from '../../json/pointer.ts';
import { asObject, asString, isObject } from '../../json/value.ts';
import { nodesOf, type SchemaNode } from '../../schema/walk.ts';
import { isSchema } from './keywords.ts';

/** Their schemas apply to the value that their parent applies to, not to a part of it. */
export const IN_PLACE = new Set(['allOf', 'anyOf', 'oneOf', 'not', 'if', 'then', 'else', 'dependentSchemas']);
export const DEFINITIONS = new Set(['$defs', 'definitions']);

export const referenceOf = (node: SchemaNode): string | undefined => asString(asObject(node.value).$ref);

/** Stands in for the address of a document that has none, so that relative ids resolve. */
const NO_ADDRESS = 'tool://schema/';

const addressOf = (reference: string, base: string): string =>
  URL.canParse(reference, base) ? new URL(reference, base).href : reference;

export class SchemaGraph {
  private readonly byValue = new Map<unknown, SchemaNode>();
  private readonly children = new Map<SchemaNode, SchemaNode[]>();
  private readonly bases = new Map<SchemaNode | undefined, string>();
  private readonly named = new Map<string, SchemaNode>();
  private readonly targets = new Map<SchemaNode, SchemaNode | undefined>();
  private readonly dynamicAnchors = new Map<string, SchemaNode[]>();
  private isIndexed = false;

  constructor(readonly nodes: SchemaNode[]) {}

  childrenOf(node: SchemaNode): SchemaNode[] {
    this.index();
    return this.children.get(node) ?? [];
  }

  targetOf(node: SchemaNode): SchemaNode | undefined {
    const reference = referenceOf(node);
    if (reference === undefined) return undefined;
    if (!this.targets.has(node)) this.targets.set(node, this.follow(node, reference));
    return this.targets.get(node);
  }

  /** Where a `$dynamicRef` may lead, which depends on the route that a validator took. */
  dynamicTargetsOf(node: SchemaNode): SchemaNode[] {
    const reference = asString(asObject(node.value).$dynamicRef);
    if (reference === undefined) return [];
    const target = this.follow(node, reference);
    const anchored = this.dynamicAnchors.get(reference.split('#')[1] ?? '') ?? [];
    return [...new Set(target ? [target, ...anchored] : anchored)];
  }

  /** The schemas under draft-07's `dependencies`, which the walk passes over. */
  dependenciesOf(node: SchemaNode): SchemaNode[] {
    this.index();
    return Object.entries(asObject(asObject(node.value).dependencies))
      .filter(([, value]) => isObject(value))
      .map(([name, value]) => this.adopt(value, childPointer(`${node.pointer}/dependencies`, name), node));
  }

  isRemote(node: SchemaNode): boolean {
    return !this.resourceOf(node, referenceOf(node) ?? '');
  }

  /** The children that pass the test, and where the node's own reference leads. */
  successors(node: SchemaNode, isFollowed: (keyword: string) => boolean): SchemaNode[] {
    const next = this.childrenOf(node).filter((child) => isFollowed(child.keyword));
    const target = this.targetOf(node);
    return target ? [...next, target] : next;
  }

  /** Put off until it is needed, as most schemas have no reference. */
  private index(): void {
    if (this.isIndexed) return;
    this.isIndexed = true;
    this.bases.set(undefined, NO_ADDRESS);
    this.add(this.nodes);
  }

  private add(nodes: SchemaNode[]): void {
    for (const node of nodes) {
      const { $id, id, $anchor, $dynamicAnchor } = asObject(node.value);
      const [address, anchorInId] = (asString($id) ?? '').split('#');
      const outer = this.bases.get(node.parent)!;
      const base = address ? addressOf(address, outer) : outer;
      this.bases.set(node, base);
      if (!this.named.has(base)) this.named.set(base, node);
      for (const anchor of [$anchor, $dynamicAnchor, anchorInId, asString(id)?.split('#')[1]])
        if (anchor && typeof anchor === 'string') this.named.set(`${base}#${anchor}`, node);
      if (typeof $dynamicAnchor === 'string' && !this.dynamicAnchors.get($dynamicAnchor)?.push(node))
        this.dynamicAnchors.set($dynamicAnchor, [node]);
      if (isObject(node.value) && !this.byValue.has(node.value)) this.byValue.set(node.value, node);
      if (!node.parent || !node.keyword) continue;
      if (!this.children.has(node.parent)) this.children.set(node.parent, []);
      this.children.get(node.parent)!.push(node);
    }
  }

  private resourceOf(node: SchemaNode, reference: string): SchemaNode | undefined {
    this.index();
    const [address] = reference.split('#');
    const base = this.bases.get(node) ?? NO_ADDRESS;
    return this.named.get(address ? addressOf(address, base) : base);
  }

  private follow(node: SchemaNode, reference: string): SchemaNode | undefined {
    const resource = this.resourceOf(node, reference);
    if (!resource) return undefined;
    const fragment = reference.split('#')[1] ?? '';
    if (fragment && !fragment.startsWith('/')) return this.named.get(`${this.bases.get(resource)}#${fragment}`);
    let { value, pointer } = resource;
    for (const key of keysOfPointer(fragment.includes('%') ? percentDecode(fragment) : fragment)) {
      if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
      value = (value as Record<string, unknown>)[key];
      pointer = childPointer(pointer, key);
    }
    return isSchema(value) ? this.adopt(value, pointer, resource) : undefined;
  }

  private adopt(value: unknown, pointer: string, parent: SchemaNode): SchemaNode {
    if (this.byValue.has(value)) return this.byValue.get(value)!;
    // It is under a keyword that the walk does not know, such as OpenAPI's `components`.
    const found = nodesOf(value, pointer);
    found[0]!.parent = parent;
    this.add(found);
    return found[0]!;
  }
}
