import { PackError } from '../model/errors.js';
import { type ProgramResult, runProgram } from './programs.js';

/** Runs one of `ssh-keygen -Y`'s operations on a message. */
export async function sshKeygen(operation: string, args: readonly string[], message?: Buffer): Promise<ProgramResult> {
  const result = await runProgram('ssh-keygen', ['-Y', operation, ...args], { input: message }).catch(explainAbsence);
  if (result.status === null) throw new PackError('ssh-keygen was stopped before it finished');
  if (/(?:unknown|illegal) option -- Y|Unsupported operation for -Y/.test(result.stderr))
    throw new PackError('this ssh-keygen is too old for signatures', 'Install OpenSSH 8.2 or newer.');
  return result;
}

function explainAbsence(error: unknown): never {
  if (!(error instanceof PackError)) throw error;
  throw new PackError(
    'ssh-keygen was not found, and signatures cannot be made or checked without it',
    'Install OpenSSH 8.2 or newer (the package openssh-client) and put it on PATH.',
  );
}
