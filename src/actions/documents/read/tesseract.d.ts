declare module "tesseract.js-core/tesseract-core-simd-lstm.js" {
  interface Api {
    Init(folder: null, language: string, engineMode: number): number;
    SetVariable(name: string, value: string): boolean;
    /** Reads the file "/input", turned as an EXIF orientation says and then by an angle. Gives 1 when it cannot. */
    SetImageFile(orientation: number, radians: number): number;
    FindLines(): number;
    GetGradient(): number;
    Recognize(monitor: null): number;
    GetTSVText(page: number): string;
    Clear(): void;
  }

  export default function load(options: { wasmBinary: Uint8Array; print(): void; printErr(): void }): Promise<{
    FS: { writeFile(path: string, bytes: Uint8Array): void; unlink(path: string): void };
    TessBaseAPI: new () => Api;
  }>;
}
