// Between `tidemark serve` and the one tab of each browser that shows its notifications.

export type NoticePush =
  { show: string; title: string; body: string; isSilent?: boolean } | { withdraw: string } | { route: string };

export interface NoticeEvent {
  id: string;
  event: 'shown' | 'failed' | 'clicked' | 'closed';
}
