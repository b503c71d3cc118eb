import { expect, test } from 'vitest';
import { pack } from '../support/cli.js';
import { demoPack, folder } from '../support/trees.js';

test('a build names only the left-out files that an author may have meant to ship', () => {
  const built = (source, ...flags) => pack(['build', source, '--out', folder(), ...flags], { cwd: folder() }).stdout;
  expect(built('sitebase')).toMatch(/^Built sitebase/);
  const source = demoPack({ '.editorconfig': 'root = true\n', 'todo.txt': 'x' });
  expect(built(source).match(/^Left out.*/gm)).toEqual([expect.stringMatching(/: todo\.txt$/)]);
  expect(built(source, '--verbose')).toMatch(/^Left out \(build input\): pack\.yaml$/m);
});
