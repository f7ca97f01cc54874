const EVIDENCE_FIRST = 'save nvidia-bug-report.sh output'

/** What to do about a GPU. Evidence comes before repair, because a reboot destroys what the provider asks for. */
export const REMEDY = {
  none: 'Nothing to do unless it repeats.',
  'restart-job': 'Restart the job that was using this GPU. The hardware can stay in service.',
  reset: `Drain the node, ${EVIDENCE_FIRST}, then reset the GPU (sudo nvidia-smi -r) or reboot. If it comes back, ask the provider for a replacement.`,
  reboot: `Drain the node, ${EVIDENCE_FIRST}, then reboot. If it is still there, or comes back, ask the provider for a replacement.`,
  replace: `Drain the node, ${EVIDENCE_FIRST}, and ask the provider for a replacement. A reboot will not cure this.`,
  inspect: `Drain the node, ${EVIDENCE_FIRST}, and ask the provider to inspect the hardware.`,
} as const
