<statement><closing>1250.75</closing></statement>
