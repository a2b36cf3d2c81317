// electron-builder makes each system's icon from this one.
import { writeFileSync } from 'node:fs';
import { drawAppIcon } from '../main/desktop/icon';

writeFileSync('out/icon.png', drawAppIcon(1024));
