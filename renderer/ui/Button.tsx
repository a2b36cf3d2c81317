import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { showError } from './toast';

interface Props {
  /** While a promise is pending the button ignores presses. A rejection is shown to the user. */
  onPress(): unknown;
  children: string;
  icon?: LucideIcon;
  look?: 'plain' | 'primary' | 'quiet' | 'icon';
  isDisabled?: boolean;
  hint?: string;
}

export function Button({ onPress, children, icon: Icon, look = 'plain', isDisabled, hint }: Props): ReactNode {
  const [isBusy, setBusy] = useState(false);
  const isIconOnly = look === 'icon';
  const press = async (): Promise<void> => {
    if (isBusy || isDisabled) return;
    setBusy(true);
    try {
      await onPress();
    } catch (error) {
      showError(error);
    }
    setBusy(false);
  };
  // Not `disabled`, which would drop the keyboard's focus.
  return (
    <button
      type="button"
      className={`button ${look}`}
      aria-disabled={isBusy || isDisabled}
      aria-label={isIconOnly ? children : undefined}
      title={hint ?? (isIconOnly ? children : undefined)}
      onClick={press}
    >
      {Icon && <Icon size={14} aria-hidden />}
      {!isIconOnly && children}
    </button>
  );
}
