/** The form of an object's schema: a tool's arguments, a prompt's, or an elicitation's answer. */
import './form.css';
import { type ReactNode, useMemo } from 'react';
import { oneLine } from '../../shared/format.ts';
import { withBranch, withConditions } from '../../shared/schema/edits.ts';
import { draftOf, type FormDraft, jsonOf, rootOf } from '../../shared/schema/form.ts';
import type { FormModel } from '../../shared/schema/model.ts';
import type { Violation } from '../../shared/schema/validate.ts';
import { Branches } from './branches.tsx';
import { Members } from './containers.tsx';
import { FormContext, type Suggest } from './context.ts';

interface FormProps {
  model: FormModel;
  draft: FormDraft;
  suggest?: Suggest;
  /** What full validation found. */
  violations?: Violation[];
  /** Shown when there is nothing to fill in. */
  emptyText?: string;
  onChange(draft: FormDraft): void;
}

/** A field tells these by itself, at once, or its children do. */
const TOLD_ALREADY =
  /^(?:required|dependentRequired|dependencies|anyOf|oneOf|type|enum|const|false|(?:exclusiveM|m)(?:in|ax)\w+)$/;

export function Form({ model, draft, suggest, violations, emptyText, onChange }: FormProps): ReactNode {
  const context = useMemo(() => ({ model, suggest }), [model, suggest]);
  const marks = useMemo(() => violations?.filter(({ keyword }) => !TOLD_ALREADY.test(keyword)), [violations]);
  const root = rootOf(draft);
  const shape = model.shape(model.root, jsonOf(root), draft.choices);
  const pick = (picker: number, branch: number): void =>
    onChange(draftOf(withBranch(model, model.root, shape, root, picker, branch)));
  return (
    <FormContext value={context}>
      {shape.defect && <p className="warning">{oneLine(shape.defect, 300)}</p>}
      <Branches name="arguments" pickers={shape.pickers} onPick={pick} />
      {emptyText && shape.properties.size + draft.entries.length === 0 && <p className="dim">{emptyText}</p>}
      <Members
        name="arguments"
        shape={shape}
        value={root}
        pointer=""
        trail=""
        marks={marks}
        onChange={(value) => onChange(draftOf(withConditions(model, model.root, shape, value)))}
      />
    </FormContext>
  );
}
