// Apart from the contract, so that the preload script need not bundle its schemas.
export const CALL_CHANNEL = 'warroom:call'
export const UPDATE_CHANNEL = 'warroom:update'
