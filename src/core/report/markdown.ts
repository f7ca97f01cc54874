import { blocks, bullets, plain, SIMULATED, table } from '../handover/markdown.ts'
import { utcText } from '../time.ts'
import type { ReportHeading } from './api.ts'
import type { Section } from './figure.ts'
import { NO_FIGURE } from './figure.ts'

type Titled = Section & { title: string }

function sectionText({ title, lead, head, figures, notes }: Titled): string {
  const flagged = figures.some(({ flag }) => flag !== null)
  const rows = figures.map(({ cells, flag }) => (flagged ? [...cells, flag ?? ''] : cells))
  return blocks(
    `## ${title}`,
    lead.value === NO_FIGURE ? `${plain(lead.label)}.` : `**${plain(lead.value)}** ${plain(lead.label)}.`,
    figures.length > 0 && table([flagged ? [...head, 'Finding'] : head, ...rows]),
    ...notes.map(plain),
  )
}

const workingText = ({ title, figures }: Titled): string[] =>
  figures.flatMap(({ cells: [name], working }) => {
    const { head, rows } = working()
    return rows.length > 0
      ? blocks(`### ${plain(`${title}: ${name}`)}`, table([head, ...rows.map(({ cells }) => cells)]))
      : []
  })

type Origin = { clusterName: string; simulated: boolean; author: string; now: number }

export function reportMarkdown(heading: ReportHeading, sections: Titled[], origin: Origin): string {
  const { provider, period, timeZone, versions } = heading
  const { clusterName, simulated, author, now } = origin
  const working = sections.flatMap(workingText)
  const text = blocks(
    `# Provider report${simulated ? ' (simulated)' : ''}${provider === null ? '' : `: ${plain(provider)}`}`,
    simulated && SIMULATED,
    bullets([
      `Cluster: ${plain(clusterName)}`,
      `Period: ${period}, with months in ${plain(timeZone)}`,
      versions.length > 0
        ? `Contract versions: ${versions.join(', ')}`
        : 'No contract was in force, so nothing is measured against a target.',
      `Made by ${plain(author)} at ${utcText(now)}`,
    ]),
    ...sections.map(sectionText),
    working.length > 0 && blocks('## Behind the figures', ...working),
  )
  return `${text}\n`
}
