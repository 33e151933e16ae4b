apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: attendo
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: attendo }
