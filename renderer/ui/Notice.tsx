import { Bell, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

const ICONS = { info: Info, warning: TriangleAlert, success: CircleCheck, reminder: Bell };

interface Props {
  tone: keyof typeof ICONS;
  children: ReactNode;
  actions?: ReactNode;
}

export function Notice({ tone, children, actions }: Props): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={`notice ${tone}`} role={tone === 'warning' ? 'alert' : 'status'}>
      <Icon size={16} aria-hidden />
      <div className="notice-text">{children}</div>
      {actions && <div className="actions">{actions}</div>}
    </div>
  );
}
