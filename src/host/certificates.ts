import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { isAbsolute } from "node:path";
import { getCACertificates } from "node:tls";
import { explain, Failure } from "./failure.ts";

/** The runtime's certificates, the system's, and those of `caFile`. */
export function trustedCertificates(caFile: string | undefined): string[] {
  return [
    ...new Set([
      ...getCACertificates("default"),
      ...getCACertificates("system"),
      ...(caFile ? certificatesIn(caFile) : []),
    ]),
  ];
}

function certificatesIn(path: string): string[] {
  const mend = 'Correct the "caFile" setting.';
  // The folder that Mori is started in must not decide whom it trusts.
  if (!isAbsolute(path)) throw new Failure(`${path} is not a full path. ${mend}`);
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw new Failure(`${explain(error)} ${mend}`);
  }
  // Without such blocks it may be one certificate in binary form, as Windows exports them.
  const blocks = bytes.toString().match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [bytes];
  try {
    return blocks.map((block) => new X509Certificate(block).toString());
  } catch {
    throw new Failure(`${path} is not a certificate in PEM or DER form. ${mend}`);
  }
}
