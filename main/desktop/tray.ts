import { app, Menu, type MenuItemConstructorOptions, type NativeImage, nativeImage, Tray } from 'electron';
import { sessionRoute } from '../../core/rules/api/routes';
import type { Service } from '../service/service';
import { drawGauge } from './icon';
import { type Choice, type Item, type TrayModel, trayModel } from './tray-model';
import type { MainWindow } from './window';

const IS_MAC = process.platform === 'darwin';

function iconFor({ level, isHeavy }: TrayModel): NativeImage {
  const size = process.platform === 'linux' ? 24 : 16;
  const image = nativeImage.createEmpty();
  for (const scaleFactor of [1, 2]) {
    image.addRepresentation({
      scaleFactor,
      buffer: drawGauge(size * scaleFactor, { level, isHeavy, isTemplate: IS_MAC }),
    });
  }
  image.setTemplateImage(IS_MAC);
  return image;
}

export function showTray(service: Service, window: MainWindow): void {
  const follow = async (intent: Choice): Promise<void> => {
    if (intent === 'quit') return app.quit();
    if (!('method' in intent)) return window.show(intent.route);
    const reply = await service.call(intent.method, intent.input);
    if (reply.isOk) return;
    // Its page says why, for as long as that is true.
    if (intent.method === 'compact.now' || intent.method === 'compact.trim')
      return window.show(sessionRoute(intent.input.sessionId));
    service.problems.report(reply.failure);
    window.show();
  };
  const toNative = (item: Item): MenuItemConstructorOptions => {
    if (item === 'separator') return { type: 'separator' };
    const { label, intent, submenu } = item;
    return {
      // A single ampersand would mark a shortcut letter.
      label: label.replaceAll('&', '&&'),
      enabled: Boolean(intent ?? submenu),
      click: intent && (() => void follow(intent)),
      submenu: submenu?.map(toNative),
    };
  };

  let shown: TrayModel | undefined;
  const first = trayModel(service.snapshot());
  const tray = new Tray(iconFor(first));
  const show = (model: TrayModel): void => {
    if (shown && (model.level !== shown.level || model.isHeavy !== shown.isHeavy)) tray.setImage(iconFor(model));
    if (model.tooltip !== shown?.tooltip) tray.setToolTip(model.tooltip);
    if (IS_MAC) tray.setTitle(model.title, { fontType: 'monospacedDigit' });
    // Replacing the menu closes it if it is open.
    if (JSON.stringify(model.menu) !== JSON.stringify(shown?.menu))
      tray.setContextMenu(Menu.buildFromTemplate(model.menu.map(toNative)));
    shown = model;
  };
  show(first);
  if (!IS_MAC) tray.on('click', () => window.show());
  service.subscribe((snapshot) => show(trayModel(snapshot)));
}
