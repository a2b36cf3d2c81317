/** What the client calls a working folder under `projects/`. */
export const projectFolderName = (folder: string): string => folder.replace(/[^a-zA-Z0-9]/g, '-');
