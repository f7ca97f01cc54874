import { eachGpu } from './check.ts'

const COOLING = 'Ask the provider to check the cooling of this node.'

export const heat = eachGpu((gpu, { limits }) => {
  const reading = gpu.temperatureC === null ? null : `${gpu.temperatureC} °C`
  const base = {
    check: 'thermal',
    label: reading ?? 'Hot',
    evidence: [
      `Temperature: ${reading ?? 'not reported'}${gpu.memoryTemperatureC === null ? '' : `, memory ${gpu.memoryTemperatureC} °C`}`,
      `Clocks held down by: ${gpu.throttles?.join(', ') || 'nothing'}`,
    ].join('\n'),
  }
  const at = reading ? ` at ${reading}` : ''
  if (gpu.throttles?.includes('hw-thermal')) {
    const action = `It runs at half speed or less, and holds back the whole job. Drain the node. ${COOLING}`
    return { ...base, severity: 'critical', summary: `is in hardware thermal slowdown${at}`, action }
  }
  const warning = { ...base, severity: 'warning', action: `It can stay in service for now. ${COOLING}` } as const
  if (gpu.temperatureC !== null && gpu.temperatureC > limits.gpuTemperatureC) {
    return { ...warning, summary: `is hot${at}${gpu.throttles?.includes('sw-thermal') ? ', and throttling' : ''}` }
  }
  if (gpu.memoryTemperatureC !== null && gpu.memoryTemperatureC > limits.gpuMemoryTemperatureC) {
    return {
      ...warning,
      label: `${gpu.memoryTemperatureC} °C`,
      summary: `has its memory at ${gpu.memoryTemperatureC} °C`,
    }
  }
  if (gpu.throttles?.includes('sw-thermal'))
    return { ...warning, summary: `is throttling for heat${at}`, flickers: true }
  return null
})

export const slowdown = eachGpu(({ throttles, powerDrawW }) => {
  const evidence = `Clocks held down by: ${throttles?.join(', ')}\nPower draw: ${powerDrawW === null ? 'not reported' : `${powerDrawW} W`}`
  if (throttles?.includes('hw-power-brake')) {
    return {
      check: 'power-brake',
      severity: 'critical',
      summary: 'is slowed by the power brake',
      label: 'Power brake',
      action: "It holds back the whole job. Drain the node, and ask the provider to check the server's power supplies.",
      evidence,
    }
  }
  if (!throttles?.includes('hw-slowdown') || throttles.includes('hw-thermal')) return null
  return {
    check: 'hw-slowdown',
    severity: 'warning',
    summary: 'is throttled by a hardware slowdown',
    label: 'Slowdown',
    action: 'Ask the provider to check the power and the cooling of this node.',
    evidence,
    // The driver also sets this for a moment when it changes clocks.
    flickers: true,
  }
})
