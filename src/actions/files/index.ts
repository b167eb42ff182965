import type { Action } from "../action.ts";
import { copyFile, createFolder, deleteFile, moveFile } from "./arrange.ts";
import { batchFiles } from "./batch.ts";
import { editFile } from "./edit.ts";
import { listFiles } from "./list.ts";
import { readFile } from "./read.ts";
import { searchFiles } from "./search.ts";
import { writeFile } from "./write.ts";

export const fileActions: Action[] = [
  readFile,
  writeFile,
  editFile,
  listFiles,
  searchFiles,
  moveFile,
  copyFile,
  createFolder,
  deleteFile,
  batchFiles,
];
