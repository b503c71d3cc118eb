/** The path of each skill that has a `license` field, to that field. */
export function skillLicenses(
  skills: readonly { path: string; frontMatter: Record<string, unknown> | undefined }[],
): Map<string, string> {
  return new Map(
    skills.flatMap(({ path, frontMatter }) =>
      typeof frontMatter?.license === 'string' ? [[path, frontMatter.license]] : [],
    ),
  );
}
