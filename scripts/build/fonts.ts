export async function copyFonts(): Promise<string[]> {
  return [];
}
