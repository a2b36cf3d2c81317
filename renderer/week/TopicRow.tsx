import { type ReactNode, useId } from 'react';
import type { Topic } from '../../core/rules/wording/week';
import styles from './week.module.css';

export function TopicRow({ topic }: { topic: Topic }): ReactNode {
  const { title, headline, meaning, lines, caveat, weekBefore } = topic;
  const id = useId();
  return (
    <section className={styles.topic} aria-labelledby={id}>
      <div>
        <h2 id={id} className="muted">
          {title}
        </h2>
        <p className={styles.headline}>
          {headline.map(({ figure, unit }) => (
            <span key={unit}>
              {figure && <strong>{figure}</strong>} {unit}{' '}
            </span>
          ))}
        </p>
        <p className="small">{meaning}</p>
      </div>
      <div className={styles.details}>
        {lines.length > 0 && (
          <dl>
            {lines.map(([label, value]) => (
              <div key={label} className="spread">
                <dt>{label}</dt>
                <dd>{value}</dd>
              </div>
            ))}
          </dl>
        )}
        {caveat && <p className="small">{caveat}</p>}
        {weekBefore && <p className="small">{weekBefore}</p>}
      </div>
    </section>
  );
}
