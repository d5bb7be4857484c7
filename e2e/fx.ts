import { OpenViews } from '/tmp/h/documents/electron/engine/view/open-views.ts';
import { appendName, appendNote } from '/tmp/h/documents/electron/engine/documents/annotate.ts';
const v=new OpenViews(()=>{}); const f='e2e/stored/1-notes/captures/faulty-20270102T095100-261d.tapline';
appendNote(v,f,0,'Started by hand');appendNote(v,f,5,'The id must stay whole.');appendName(f,'Rounded ids');appendNote(v,f,0,'');process.exit(0)
