/** Something that went wrong for a known reason. Its message is one line that names the cause and the mend. */
export class Failure extends Error {}

/** The thing asked for does not exist. */
export class NotFound extends Failure {}

const SYSTEM_CAUSES: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  EACCES: "the system denied access; check its permissions",
  EPERM: "the system denied access; check its permissions",
  EISDIR: "it is a folder, not a file",
  ENOTDIR: "a part of the path is a file, not a folder",
  EEXIST: "it already exists",
  ENOTEMPTY: "the folder is not empty",
  ENOSPC: "the disk is full; free some space and try again",
  EDQUOT: "the disk quota is used up; free some space and try again",
  EROFS: "the disk is read-only",
  EBUSY: "another program is using it; close that program and try again",
  ENAMETOOLONG: "the name is too long",
  ELOOP: "its links form a loop",
};

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Any thrown value as a message for a person or a model, without a stack trace. */
export function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const cause = SYSTEM_CAUSES[errorCode(error) ?? ""];
  if (!cause) return error.message;
  const { path, dest } = error as NodeJS.ErrnoException & { dest?: string };
  return `Cannot use ${dest ?? path ?? "the file"}: ${cause}.`;
}
